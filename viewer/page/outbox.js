/** More presses than this behind, the run has stalled, and only the latest state still matters. */
const MOST_WAITING = 8;

/**
 * Sends the states of a pad one at a time and in order, with a rest after each. A state that only differs by degree
 * from the one waiting before it takes its place, so a stick causes no backlog and yet no press is lost.
 * @template State
 */
export class Outbox {
    /** @type {{state: State, gist: string}[]} */
    #waiting = [];
    #latest;
    #sending = false;
    #send;
    #rest;

    /**
     * @param {State} initial What the receiver assumes already.
     * @param {(state: State) => Promise<boolean>} send False if the state may not have arrived.
     * @param {() => Promise<unknown>} rest
     */
    constructor(initial, send, rest) {
        this.#latest = JSON.stringify(initial);
        this.#send = send;
        this.#rest = rest;
    }

    /**
     * Does nothing if the state is the same as the last, unless that failed to arrive.
     * @param {State} state
     * @param {string} gist Equal for states that differ only by degree.
     */
    post(state, gist) {
        const text = JSON.stringify(state);
        if (text === this.#latest) {
            return;
        }
        this.#latest = text;
        if (this.#waiting.at(-1)?.gist === gist || this.#waiting.length === MOST_WAITING) {
            this.#waiting.pop();
        }
        this.#waiting.push({ state, gist });
        if (!this.#sending) {
            this.#drain();
        }
    }

    /** The next state is sent even if it is the same as the last. */
    repeat() {
        this.#latest = "";
    }

    async #drain() {
        this.#sending = true;
        for (let next = this.#waiting.shift(); next; next = this.#waiting.shift()) {
            if (!(await this.#send(next.state)) && this.#waiting.length === 0) {
                this.#latest = "";
            }
            await this.#rest();
        }
        this.#sending = false;
    }
}

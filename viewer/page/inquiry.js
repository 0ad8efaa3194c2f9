import { explain, Refusal } from "./api.js";

const REST_MS = 200;
const RETRY_MS = 1000;

/**
 * What a panel asks the server about a topic, such as an agent, at a moment. A new topic is asked about at once, and
 * drops what was said of the old one. Within a topic, one question goes at a time, and one that fails is asked again.
 * @template Moment, Answer
 */
export class Inquiry {
    /** @type {{moment: Moment, answer?: Answer, trouble?: string} | undefined} The latest outcome for the topic. */
    outcome;
    /** @type {{topic: unknown, isBusy: boolean, isSettled: boolean} | undefined} */
    #thread;
    #changed;

    /** @param {() => void} changed It should call follow() again. */
    constructor(changed) {
        this.#changed = changed;
    }

    /**
     * @param {unknown} topic
     * @param {Moment} moment
     * @param {() => Promise<Answer>} ask
     */
    follow(topic, moment, ask) {
        if (!this.#thread || this.#thread.topic !== topic) {
            this.#thread = { topic, isBusy: false, isSettled: false };
            this.outcome = undefined;
        }
        const thread = this.#thread;
        if (thread.isBusy || (thread.isSettled && this.outcome?.moment === moment)) {
            return;
        }
        thread.isBusy = true;
        const finish = (/** @type {typeof this.outcome} */ outcome, /** @type {boolean} */ isSettled) => {
            if (thread === this.#thread) {
                this.outcome = outcome;
                thread.isSettled = isSettled;
                this.#changed();
                setTimeout(rest, isSettled ? REST_MS : RETRY_MS);
            }
        };
        const rest = () => {
            thread.isBusy = false;
            this.#changed();
        };
        ask().then(
            (answer) => finish({ moment, answer }, true),
            (error) => finish({ moment, trouble: explain(error) }, error instanceof Refusal && error.isBadInput),
        );
    }

    forget() {
        this.#thread = this.outcome = undefined;
    }
}

/** @import {Selection} from "./selection.js" */
/** @import {Feed, Message} from "./types.js" */
import { get, Refusal } from "./api.js";
import { button, byId, make } from "./dom.js";
import { Inquiry } from "./inquiry.js";
import { captionOf, toneOf } from "./messages.js";
import { Watch } from "./watch.js";

/** @typedef {Message & {link: "reply" | "conversation" | "inbox" | null}} Cause */
/** @typedef {{chain: Cause[], goes_on: boolean, recorded: boolean}} Answer */

const LINKS = { reply: "in answer to", conversation: "after, in the same conversation,", inbox: "after reading" };

/** @param {Answer} answer */
function endOf({ goes_on: goesOn, recorded }) {
    if (!recorded) {
        return "Without a trace, only replies and conversations among the latest messages are followed. Use --record.";
    }
    return goesOn ? "The chain goes further back. Ask why of its last message." : "The chain begins there.";
}

/** The chain of messages that led to one, as `muster why` finds it, from that message backwards. */
export class Causes {
    /** @type {Inquiry<undefined, Answer>} */
    #inquiry = new Inquiry(() => this.update());
    #drawn = new Watch();
    #feed;
    #selection;

    /**
     * @param {Feed} feed
     * @param {Selection} selection
     */
    constructor(feed, selection) {
        this.#feed = feed;
        this.#selection = selection;
        byId("close-causes").addEventListener("click", () => selection.set({ why: undefined }));
    }

    update() {
        const { why, message } = this.#selection;
        byId("causes").hidden = why === undefined;
        if (why === undefined) {
            this.#inquiry.forget();
            return;
        }
        this.#inquiry.follow(why, undefined, async () => {
            if (this.#feed.state === "ended") {
                throw new Refusal("The run has ended. Only a trace keeps the causes of its messages.", 400);
            }
            return get("why", { id: why });
        });
        const { answer, trouble } = this.#inquiry.outcome ?? {};
        if (this.#drawn.changes([why, answer, trouble])) {
            const rows = [...(answer?.chain ?? [])].reverse().map((cause) => this.#row(cause));
            byId("causes-title").textContent = `Why #${why}`;
            byId("chain").replaceChildren(...rows, make("li", "hint", answer ? endOf(answer) : (trouble ?? "Asking…")));
            byId("chain").scrollTop = 0;
        }
        for (const row of byId("chain").querySelectorAll("button")) {
            row.classList.toggle("selected", row.value === String(message?.id));
        }
    }

    /** @param {Cause} cause */
    #row(cause) {
        const row = button(toneOf(cause), "", () => this.#selection.set({ message: cause }));
        row.value = String(cause.id);
        row.append(
            make("small", "", `#${cause.id} · tick ${cause.tick} · ${cause.sender} → ${cause.receiver}`),
            make("span", "", make("b", "", cause.performative), ` ${captionOf(cause)}`),
        );
        return make("li", "", row, make("i", "", cause.link ? LINKS[cause.link] : ""));
    }
}

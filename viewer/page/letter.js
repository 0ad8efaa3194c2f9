/** @import {Selection} from "./selection.js" */
/** @import {Feed, Message} from "./types.js" */
import { button, byId, make, setText } from "./dom.js";
import { toneOf } from "./messages.js";
import { onScreen, Playback } from "./playback.js";
import { tree } from "./tree.js";
import { Watch } from "./watch.js";

/** The selected message in full. */
export class Letter {
    #shown = new Watch();
    #feed;
    #selection;

    /**
     * @param {Feed} feed
     * @param {Selection} selection
     */
    constructor(feed, selection) {
        this.#feed = feed;
        this.#selection = selection;
        byId("close-letter").addEventListener("click", () => selection.set({ message: undefined }));
    }

    update() {
        const { message } = this.#selection;
        byId("letter").hidden = !message;
        if (!message || !this.#shown.changes([message, onScreen(this.#feed)])) {
            return;
        }
        byId("letter").className = toneOf(message);
        setText(byId("letter-title"), `${message.performative} ${message.subject}`);
        const place = [`#${message.id}`, `tick ${message.tick}, round ${message.round}`, message.protocol];
        const deadline = message.reply_by && `reply by tick ${message.reply_by}`;
        setText(byId("letter-place"), [...place, deadline].filter(Boolean).join(" · "));
        const { lost, undelivered, rejected } = message;
        const mishaps = Object.entries({ lost, undelivered, rejected }).filter(([, value]) => value !== undefined);
        byId("letter-body").replaceChildren(
            make("p", "route", `${message.sender} → ${message.receiver}`),
            ...(mishaps.length > 0 ? [make("div", "mishaps", tree(Object.fromEntries(mishaps)))] : []),
            tree(message.content),
        );
        byId("letter-actions").replaceChildren(...this.#actions(message));
    }

    /** @param {Message} message */
    #actions({ id: why, conversation, in_reply_to: answered, tick }) {
        const feed = onScreen(this.#feed);
        const cause = feed.messages.find(({ id }) => id === answered);
        const actions = [button("", "Why?", () => this.#selection.set({ why }))];
        if (conversation) {
            const follow = () => this.#selection.set({ conversation, why: undefined });
            actions.push(button("", "Follow conversation", follow));
        }
        if (cause) {
            actions.push(button("", `Answers #${cause.id}`, () => this.#selection.set({ message: cause })));
        }
        if (feed instanceof Playback && tick >= feed.first && tick <= feed.last) {
            const visit = () => {
                feed.pause();
                feed.seek(tick);
            };
            actions.push(button("", "Go to its tick", visit));
        }
        return actions;
    }
}

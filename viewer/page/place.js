/** @import {Selection} from "./selection.js" */
/** @import {Feed} from "./types.js" */
import { explain, get } from "./api.js";
import { byId, inputById, toast } from "./dom.js";
import { Playback } from "./playback.js";

/** Browsers limit how often a page may change its address. */
const WRITE_MS = 400;

/** @param {string | null} text */
function wholeNumber(text) {
    return text !== null && /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

/** Keeps the tick, the selection and the filter after the "#" of the URL, for a reload or a link. */
export class Place {
    #isDue = false;
    /** @type {number | undefined} The id of a message that the URL names, until it has been fetched. */
    #awaited;
    #feed;
    #selection;

    /**
     * @param {Feed} feed
     * @param {Selection} selection
     */
    constructor(feed, selection) {
        this.#feed = feed;
        this.#selection = selection;
        addEventListener("hashchange", () => this.restore());
        byId("filter").addEventListener("input", () => this.update());
        byId("scopes").addEventListener("click", () => this.update());
    }

    update() {
        if (!this.#isDue) {
            this.#isDue = true;
            setTimeout(() => this.#write(), WRITE_MS);
        }
    }

    restore() {
        const wanted = new URLSearchParams(location.hash.slice(1));
        if (this.#feed instanceof Playback) {
            this.#feed.pause();
            this.#feed.seek(wholeNumber(wanted.get("tick")) ?? this.#feed.first);
        }
        inputById("filter").value = wanted.get("filter") ?? "";
        const scope = wanted.get("scope") ?? "all";
        [...byId("scopes").querySelectorAll("button")].find(({ value }) => value === scope)?.click();
        this.#selection.set({
            name: wanted.get("select") ?? undefined,
            message: undefined,
            conversation: wanted.get("conversation") ?? undefined,
            why: wholeNumber(wanted.get("why")),
        });
        this.#fetchMessage(wholeNumber(wanted.get("message")));
    }

    /** @param {number | undefined} id */
    async #fetchMessage(id) {
        this.#awaited = id;
        const held = this.#feed.messages.find((message) => message.id === id);
        const ask = () => get("why", { id, depth: 1 }).catch((error) => toast(explain(error)));
        const answer = id && !held && this.#feed.state !== "ended" ? await ask() : undefined;
        if (id && id === this.#awaited) {
            this.#awaited = undefined;
            this.#selection.set({ message: this.#selection.message ?? held ?? answer?.chain[0] });
        }
    }

    #write() {
        this.#isDue = false;
        const feed = this.#feed;
        const { name, message, conversation, why } = this.#selection;
        const scope = byId("scopes").querySelector("[aria-pressed=true]")?.getAttribute("value");
        const parts = Object.entries({
            tick: feed instanceof Playback && feed.position > feed.first && Math.floor(feed.position),
            select: name,
            message: message?.id ?? this.#awaited,
            why,
            conversation,
            filter: inputById("filter").value,
            scope: scope !== "all" && scope,
        });
        const text = new URLSearchParams(parts.flatMap(([key, value]) => (value ? [[key, String(value)]] : [])));
        const url = Object.assign(new URL(location.href), { hash: String(text) });
        if (url.href !== location.href) {
            history.replaceState(null, "", url);
        }
    }
}

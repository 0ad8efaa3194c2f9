/** @import {Dial, Feed, Run} from "./types.js" */
import { control, explain } from "./api.js";
import { button, byId, inputById, make, setChildren, setText } from "./dom.js";
import { onScreen } from "./playback.js";
import { Recall } from "./recall.js";
import { tree } from "./tree.js";

const MOST_ROWS = 300;
const UNUSED = "nothing reads it, so it has no effect";

/** @param {string} path */
function nameOf(path) {
    return path.slice(path.lastIndexOf(".") + 1);
}

/** @param {string} path */
function groupOf(path) {
    return path.slice(0, path.lastIndexOf(".") + 1);
}

/**
 * The part of a text that an error points at, as in "column 7", counted from 1: a word, or else one character.
 * @param {string} text
 * @param {string} error
 */
function faultIn(text, error) {
    const position = /\bcolumn (\d+)/.exec(error);
    if (!position) {
        return undefined;
    }
    const start = Math.max(0, Math.min(text.length, Number(position[1]) - 1));
    return { start, end: start + (/^\w+/.exec(text.slice(start))?.[0].length ?? 1) };
}

/** Lists the run's dials, and changes or adds one. The list shows only what the run says, never a draft. */
export class Editor {
    /** @type {Map<string, HTMLElement>} By everything that the row shows. */
    #rows = new Map();
    #open = true;
    /** The form keeps its draft while a replay or a dropped connection hides it. */
    #isEditing = false;
    #path = inputById("dial-path");
    #text = inputById("dial-text");
    /** @type {{path: string, text: string | null, tick: number, line: HTMLElement} | undefined} The last change. */
    #accepted;
    #feed;
    #recall;

    /**
     * @param {Run} run
     * @param {Feed} feed
     */
    constructor(run, feed) {
        this.#recall = run.mode === "trace" ? new Recall(run, () => this.update()) : undefined;
        this.#feed = feed;
        byId("find-dial").addEventListener("input", () => this.update());
        byId("open-editor").addEventListener("click", () => {
            this.#open = !this.#open;
            this.update();
        });
        byId("add-dial").addEventListener("click", () => {
            this.#edit(groupOf(this.#path.value || (this.#dials().at(-1)?.path ?? "")), "");
            this.#path.focus();
        });
        byId("close-dial").addEventListener("click", () => {
            this.#isEditing = false;
            this.update();
        });
        byId("remove-dial").addEventListener("click", () => this.#apply(this.#path.value.trim(), null));
        this.#path.addEventListener("input", () => this.update());
        byId("dial-form").addEventListener("submit", (event) => {
            event.preventDefault();
            this.#apply(this.#path.value.trim(), this.#text.value);
        });
    }

    update() {
        if (this.#feed.frame) {
            this.#recall?.follow(this.#feed.frame.tick);
        }
        const dials = this.#dials();
        byId("open-editor").hidden = dials.length === 0;
        byId("open-editor").ariaPressed = String(this.#open);
        byId("editor").hidden = dials.length === 0 || !this.#open;
        byId("add-dial").hidden = !this.#editable();
        byId("dial-form").hidden = !this.#isEditing || !this.#editable();
        const words = inputById("find-dial").value.toLowerCase().split(/\s+/);
        const matches = dials
            .filter(({ path, text }) => words.every((word) => `${path} ${text}`.toLowerCase().includes(word)))
            .slice(0, MOST_ROWS);
        const count = matches.length < dials.length ? `${matches.length} of ${dials.length}` : String(dials.length);
        setText(byId("dial-count"), this.#editable() ? count : `${count} · read-only`);
        const old = this.#rows;
        this.#rows = new Map();
        matches.forEach((dial, i) => {
            const group = groupOf(dial.path);
            if (i === 0 || group !== groupOf(matches[i - 1].path)) {
                this.#rows.set(dial.path, old.get(dial.path) ?? make("h3", "", group.slice(0, -1)));
            }
            const key = JSON.stringify([dial.path, dial.text, dial.depends_on, dial.unused]);
            const row = old.get(key) ?? this.#row(dial);
            setText(row.children[1], dial.value === undefined ? "" : (tree(dial.value).textContent ?? ""));
            row.classList.toggle("selected", !byId("dial-form").hidden && dial.path === this.#path.value);
            this.#rows.set(key, row);
        });
        setChildren(byId("dials"), [...this.#rows.values()]);
        byId("remove-dial").hidden = !this.#dialAt(this.#path.value.trim())?.removable;
        this.#showAccepted();
    }

    /** @param {string} path Its letter case does not matter, as in `muster set`. */
    #dialAt(path) {
        return this.#dials().find((dial) => dial.path.toLowerCase() === path.toLowerCase());
    }

    /** Whether a change has any effect is known only once the run lists it. */
    #showAccepted() {
        if (!this.#accepted) {
            return;
        }
        const { path, text, tick, line } = this.#accepted;
        const dial = this.#dialAt(path);
        const listed = dial?.text === text ? dial : undefined;
        const effect = listed?.unused ? `Stored, but ${UNUSED}.` : `In force from tick ${tick}.`;
        const change = `${text === null ? "Removed" : "Accepted"} at tick ${tick}.`;
        line.className = listed?.unused ? "unused" : "accepted";
        setText(line, listed ? `${nameOf(listed.path)}: ${effect}` : change);
    }

    #dials() {
        return onScreen(this.#feed).frame?.dials ?? this.#recall?.dials ?? [];
    }

    #editable() {
        const shown = onScreen(this.#feed);
        return "command" in shown && shown.reachable;
    }

    /** @param {Dial} dial */
    #row({ path, text, value, depends_on: uses, unused }) {
        const row = button("dial", "", () => this.#editable() && this.#edit(path, text));
        row.append(make("b", "", nameOf(path)), make("output"));
        if (String(value) !== text) {
            row.append(make("code", "", text));
        }
        if (uses.length > 0) {
            row.append(make("small", "", `depends on ${uses.join(", ")}`));
        }
        if (unused) {
            row.append(make("small", "unused", UNUSED));
            row.classList.add("unused");
        }
        row.title = path;
        return row;
    }

    /**
     * @param {string} path
     * @param {string} text
     */
    #edit(path, text) {
        this.#isEditing = true;
        byId("dial-verdict").replaceChildren();
        this.#path.value = path;
        this.#text.value = text;
        this.update();
        this.#text.focus();
    }

    /**
     * @param {string} path
     * @param {string | null} text Null removes it.
     */
    async #apply(path, text) {
        const verdict = byId("dial-verdict");
        verdict.replaceChildren();
        try {
            const { tick } = await control({ command: "set", changes: { [path]: text } });
            this.#accepted = { path, text, tick, line: make("p") };
            verdict.replaceChildren(this.#accepted.line);
            this.#showAccepted();
        } catch (error) {
            verdict.replaceChildren(make("p", "refusal", explain(error)));
            const isOwn = text !== null && explain(error).toLowerCase().includes(`${path.toLowerCase()}:`);
            const fault = isOwn && faultIn(text, explain(error));
            if (fault) {
                const mark = make("mark", "", text.slice(fault.start, fault.end) || " ");
                verdict.prepend(make("code", "", text.slice(0, fault.start), mark, text.slice(fault.end)));
                this.#text.setSelectionRange(fault.start, fault.end);
            }
        }
    }
}

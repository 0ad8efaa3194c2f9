import { button, byId, make } from "./dom.js";
import { bindCommands } from "./input.js";

const MOST_SWITCHES = 32;
const KEYED = 9;

/** A switch for each overlay that the world has named so far. All start off. */
export class Overlays {
    /** @type {ReadonlySet<string>} Each change makes a new set. */
    on = new Set();
    /** @type {Set<string>} */
    #known = new Set();
    #changed;

    /** @param {() => void} changed */
    constructor(changed) {
        this.#changed = changed;
    }

    /** @param {{overlay?: string}[]} parts Meshes or entities. */
    discover(parts) {
        for (const { overlay } of parts) {
            if (overlay !== undefined && !this.#known.has(overlay) && this.#known.size < MOST_SWITCHES) {
                this.#add(overlay);
            }
        }
    }

    /** @param {{overlay?: string}} part */
    shows({ overlay }) {
        return overlay === undefined || this.on.has(overlay);
    }

    /** @param {string} name */
    #add(name) {
        const toggle = () => {
            const on = new Set(this.on);
            this.on = on.delete(name) ? on : on.add(name);
            control.ariaPressed = String(on.has(name));
            this.#changed();
        };
        const control = button("", name.replace(/[-_]/g, " "), toggle);
        control.ariaPressed = "false";
        const number = this.#known.add(name).size;
        if (number <= KEYED) {
            control.append(make("kbd", "", String(number)));
            bindCommands({ [number]: toggle });
        }
        byId("overlays").append(control);
    }
}

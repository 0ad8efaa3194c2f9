// Hues after Okabe and Ito, which stay apart under the common kinds of colour blindness, lightened for a dark page.
const PALETTE = new Map([
    ["blue", "#56b4f5"],
    ["red", "#ff7a3d"],
    ["green", "#19c79a"],
    ["yellow", "#f0e442"],
    ["pink", "#dd8fbb"],
    ["white", "#f2f4f8"],
]);
const NEUTRAL = "#aab6c8";
/** Apart from the first teams' colours, and from each other. */
export const LEVEL_PALETTE = ["#f5d96b", "#c4a2ff", "#5fe3c0", "#ff9cc8", "#b9e36b", "#f2f4f8", "#c9a27a", "#8fb8ff"];

/** Makes a function that gives each new name the next colour. */
function handOut() {
    /** @type {Map<string, string>} */
    const given = new Map();
    return (/** @type {string} */ name) => {
        const colour = given.get(name) ?? LEVEL_PALETTE[given.size % LEVEL_PALETTE.length];
        given.set(name, colour);
        return colour;
    };
}

/** A level has one colour in every bar and plot. */
export const levelColour = handOut();
/** That of the entities with this label, unless they have their own. */
export const labelColour = handOut();

/** @param {number} rgb */
export function cssColour(rgb) {
    return `#${rgb.toString(16).padStart(6, "0")}`;
}

/** Gives each team a colour. A team that is named after one gets it. */
export class TeamColours {
    /** @type {Map<string, string>} */
    #given = new Map();
    #byKind;

    /**
     * @param {{team?: string, role: string}[]} agents
     * @param {boolean} byKind Whether a body without a team has the colour of its kind, as if that were its team.
     */
    constructor(agents, byKind) {
        this.#byKind = byKind;
        agents.filter(({ team }) => PALETTE.has(team ?? "")).forEach(({ team }) => this.of(team));
        // Where bodies come and go, their order must not decide the colours.
        const groups = [...new Set(agents.map(({ team, role }) => team ?? (byKind ? role : undefined)))];
        (byKind ? groups.sort() : groups).forEach((group) => this.of(group));
    }

    /**
     * @param {string | undefined} team
     * @param {string} kind
     */
    ofBody(team, kind) {
        return this.of(team ?? (this.#byKind ? kind : undefined));
    }

    /** @param {string | undefined} team */
    of(team) {
        if (!team) {
            return NEUTRAL;
        }
        const colour = this.#given.get(team) ?? PALETTE.get(team) ?? this.#spare();
        this.#given.set(team, colour);
        return colour;
    }

    /**
     * @param {import("./types.js").Entity} entity
     * @param {{colour?: number} | undefined} look
     */
    ofEntity({ label, team, kind, fixture }, look) {
        if (look?.colour !== undefined) {
            return cssColour(look.colour);
        }
        return label ? labelColour(label) : fixture ? this.of(team) : this.ofBody(team, kind);
    }

    #spare() {
        const all = [...PALETTE.values()];
        const taken = [...this.#given.values()];
        return all.find((colour) => !taken.includes(colour)) ?? all[taken.length % all.length];
    }
}

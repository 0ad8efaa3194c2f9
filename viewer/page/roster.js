/** @import {TeamColours} from "./colours.js" */
/** @import {Selection} from "./selection.js" */
/** @import {Agent, Feed, Run} from "./types.js" */
import { cssColour } from "./colours.js";
import { button, byId, inputById, make, setChildren, setText } from "./dom.js";
import { Live } from "./live.js";
import { Sorted } from "./order.js";
import { onScreen } from "./playback.js";

const MOST_ROWS = 200;
const SEARCH_FROM = 25;

/** The list of agents. */
export class Roster {
    /** @type {Map<string, HTMLElement>} */
    #rows = new Map();
    /** @type {string | undefined} */
    #revealed;
    /** @type {Sorted<Agent>} */
    #sorted = new Sorted();
    #agents;
    #scenery;
    #feed;
    #selection;
    #colours;

    /**
     * @param {Run} run
     * @param {Feed} feed
     * @param {Selection} selection
     * @param {TeamColours} colours
     */
    constructor(run, feed, selection, colours) {
        this.#agents = run.agents;
        this.#scenery = run.scenery;
        this.#feed = feed;
        this.#selection = selection;
        this.#colours = colours;
        byId("find-agent").addEventListener("input", () => this.update());
    }

    update() {
        const { frame } = onScreen(this.#feed);
        const isReplay = onScreen(this.#feed) !== this.#feed;
        const agents = this.#sorted.of((isReplay && frame?.processes?.slice(1)) || this.#agents);
        byId("find-agent").hidden = agents.length < SEARCH_FROM;
        const query = inputById("find-agent").value.toLowerCase();
        const matches = agents.filter(({ name }) => name.toLowerCase().includes(query));
        const entities = new Map(frame?.entities.map((entity) => [entity.name, entity]));
        const processes = new Map(frame?.processes?.map((process) => [process.name, process]));
        const down = new Set(frame?.agents_down);
        const old = this.#rows;
        this.#rows = new Map();
        const rows = matches.slice(0, MOST_ROWS).map((agent) => {
            const row = old.get(agent.name) ?? this.#newRow(agent);
            this.#rows.set(agent.name, row);
            const entity = entities.get(agent.name);
            const state = down.has(agent.name) ? "down" : (processes.get(agent.name)?.state ?? "up");
            row.dataset.state = state;
            row.classList.toggle("selected", agent.name === this.#selection.name);
            row.classList.toggle("faded", entity?.faded === true);
            row.classList.toggle("gauged", state === "up" && entity?.gauge !== undefined);
            const look = entity?.look ?? (this.#scenery.legend ? this.#scenery.looks[agent.role] : undefined);
            const own = agent.team ? undefined : look?.colour;
            const colour = own === undefined ? this.#colours.ofBody(agent.team, agent.role) : cssColour(own);
            row.style.setProperty("--colour", colour);
            row.style.setProperty("--gauge", String(entity?.gauge ?? 0));
            setText(row.children[1], state === "up" ? "" : state);
            return row;
        });
        const list = byId("agents");
        setChildren(list, rows);
        list.classList.toggle("controllable", this.#feed.reachable && !isReplay);
        const total = agents.length + (frame?.processes?.[0]?.unlisted ?? 0);
        const count = rows.length < total ? `${rows.length} of ${total}` : rows.length;
        setText(byId("agent-count"), down.size > 0 ? `${count} · ${down.size} down` : String(count));
        if (this.#revealed !== this.#selection.name) {
            this.#revealed = this.#selection.name;
            list.querySelector(".selected")?.scrollIntoView({ block: "nearest" });
        }
    }

    /** @param {Agent} agent */
    #newRow({ name, role, team }) {
        const label = button("name", name, () => this.#selection.set({ name }));
        label.title = team ? `${name}: ${role} of team ${team}` : `${name}: ${role}`;
        const row = make("li", "agent", label, make("span", "state"), make("i", "gauge"));
        const feed = this.#feed;
        if (feed instanceof Live) {
            for (const [command, verb] of [
                ["kill", "Kill"],
                ["restart", "Restart"],
            ]) {
                const action = button(`icon ${command}`, "", () => feed.command({ command, agent: name }));
                action.title = action.ariaLabel = `${verb} ${name}`;
                row.append(action);
            }
        }
        return row;
    }
}

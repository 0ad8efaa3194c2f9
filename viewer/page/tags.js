/** @import {Vector3} from "three" */
/** @import {Body} from "./bodies.js" */
/** @import {Pixel} from "./stage.js" */
import { byId, make, setChildren } from "./dom.js";

const MOST_TAGS = 80;

/** Estimates, since measuring each tag would lay the page out again for each. */
const LETTER_PX = 6;
const LINE_PX = 19;

/** Names and gauges above the bodies. A name that would cover another is left out. */
export class Tags {
    /** @type {Map<string, HTMLElement>} */
    #tags = new Map();

    /**
     * @param {Map<string, Body>} bodies
     * @param {(point: Vector3) => Pixel | undefined} project
     * @param {string | undefined} selected
     * @param {Set<string>} parties Those of the selected message.
     */
    show(bodies, project, selected, parties) {
        const rank = (/** @type {Body} */ { entity }) =>
            entity.name === selected ? 3 : parties.has(entity.name) ? 2 : entity.faded ? 0 : 1;
        const wanted = [...bodies.values()]
            .filter((body) => rank(body) > 1 || body.look.labelled || body.entity.gauge !== undefined)
            .sort((a, b) => rank(b) - rank(a));
        const { clientWidth, clientHeight } = byId("stage");
        /** @type {(Pixel & {half: number})[]} */
        const taken = [];
        const tags = new Map();
        for (const body of wanted) {
            const at = tags.size < MOST_TAGS && project(body.top);
            if (!at || at.x < 0 || at.y < 0 || at.x > clientWidth || at.y > clientHeight) {
                continue;
            }
            const half = (body.entity.name.length * LETTER_PX) / 2 + 5;
            const named =
                (body.look.labelled || rank(body) > 1) &&
                !taken.some(
                    (other) => Math.abs(other.x - at.x) < other.half + half && Math.abs(other.y - at.y) < LINE_PX,
                );
            if (named) {
                taken.push({ ...at, half });
            }
            tags.set(body.entity.name, this.#tag(body, at, named, body.entity.name === selected));
        }
        this.#tags = tags;
        setChildren(byId("tags"), [...tags.values()].reverse());
    }

    /**
     * @param {Body} body
     * @param {Pixel} at
     * @param {boolean} named
     * @param {boolean} selected
     */
    #tag({ entity, colour }, at, named, selected) {
        const tag =
            this.#tags.get(entity.name) ?? make("div", "tag", make("span", "name", entity.name), make("i", "gauge"));
        tag.style.transform = `translate(${at.x.toFixed(1)}px, ${at.y.toFixed(1)}px) translate(-50%, -100%)`;
        tag.style.setProperty("--colour", colour);
        tag.style.setProperty("--gauge", String(entity.gauge ?? 0));
        tag.classList.toggle("named", named);
        tag.classList.toggle("gauged", entity.gauge !== undefined);
        tag.classList.toggle("faded", entity.faded === true);
        tag.classList.toggle("selected", selected);
        return tag;
    }
}

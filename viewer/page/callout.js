// Shows the selected message in the scene, as arrows from its sender to each receiver.
/** @import {Vector3} from "three" */
/** @import {Body} from "./bodies.js" */
/** @import {Pixel} from "./stage.js" */
/** @import {Agent, Message} from "./types.js" */
import { byId, make } from "./dom.js";
import { receiversOf, toneOf } from "./messages.js";

const MOST_ARROWS = 48;

/**
 * @param {Pixel} from
 * @param {Pixel} to
 * @param {boolean} lost
 */
function arc(from, to, lost) {
    const lift = 24 + Math.hypot(to.x - from.x, to.y - from.y) * 0.25;
    const bend = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 - lift };
    const angle = Math.atan2(to.y - bend.y, to.x - bend.x);
    const barb = (/** @type {number} */ turn) =>
        `${to.x - 10 * Math.cos(angle + turn)} ${to.y - 10 * Math.sin(angle + turn)}`;
    const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
    const tip = `${to.x} ${to.y}`;
    path.setAttribute("d", `M${from.x} ${from.y}Q${bend.x} ${bend.y} ${tip}M${barb(0.45)}L${tip}L${barb(-0.45)}`);
    path.classList.toggle("lost", lost);
    return path;
}

/**
 * @param {string} className
 * @param {string} text
 * @param {Pixel} at
 */
function pin(className, text, at) {
    const element = make("span", className, text);
    Object.assign(element.style, { left: `${at.x}px`, top: `${at.y}px` });
    return element;
}

/**
 * @param {Message | undefined} message
 * @param {Agent[]} agents
 * @param {Map<string, Body>} bodies
 * @param {(point: Vector3) => Pixel | undefined} project
 * @returns {Set<string>} The names at the arrows' ends.
 */
export function drawCallout(message, agents, bodies, project) {
    byId("arcs").replaceChildren();
    byId("pins").replaceChildren();
    if (!message) {
        return new Set();
    }
    const receivers = receiversOf(message, agents).slice(0, MOST_ARROWS);
    const parties = new Set([message.sender, ...receivers]);

    // Those without a body, such as the environment, stand in a row at the top.
    const bodiless = [...parties].filter((name) => !bodies.has(name));
    const { clientWidth: width, clientHeight: height } = byId("stage");
    const y = Math.min(120, Math.max(50, height / 6));
    const place = (/** @type {string} */ name) => {
        const body = bodies.get(name);
        return body ? project(body.top) : { x: (width * (bodiless.indexOf(name) + 1)) / (bodiless.length + 1), y };
    };
    byId("pins").append(...bodiless.map((name) => pin("outsider", name, place(name) ?? { x: 0, y: 0 })));

    const from = place(message.sender);
    for (const name of receivers) {
        const to = place(name);
        if (from && to) {
            byId("arcs").append(arc(from, to, Boolean(message.undelivered || message.lost?.includes(name))));
        }
    }
    if (from) {
        byId("pins").append(pin("speech", `${message.performative} ${message.subject}`, from));
    }
    byId("callout").className = toneOf(message);
    return parties;
}

// What the page knows about messages, whichever panel shows them.
/** @import {Agent, Message} from "./types.js" */
import { spell } from "./tree.js";

const TONES = new Map([
    ["cfp", "call"],
    ["propose", "offer"],
    ["accept-proposal", "yes"],
    ["agree", "yes"],
    ["confirm", "yes"],
    ["disconfirm", "no"],
    ["refuse", "no"],
    ["reject-proposal", "no"],
    ["cancel", "no"],
    ["failure", "fault"],
    ["not-understood", "fault"],
]);
const REFUSALS = ["refuse", "failure", "not-understood"];

/**
 * The class that colours a message.
 * @param {Message} message
 */
export function toneOf(message) {
    return `tone-${message.undelivered ? "fault" : (TONES.get(message.performative) ?? "plain")}`;
}

/**
 * Who refused and why, if one of the messages is a refusal.
 * @param {Message[]} messages
 */
export function refusalIn(messages) {
    const refusal = messages.find(({ performative }) => REFUSALS.includes(performative));
    const texts = Object.values(Object(refusal?.content)).filter((value) => typeof value === "string");
    return refusal && `Refused by ${refusal.sender}: ${texts.join(": ") || refusal.performative}`;
}

/**
 * A group stands for its members, less the sender.
 * @param {Message} message
 * @param {Agent[]} agents
 */
export function receiversOf({ sender, receiver }, agents) {
    if (receiver !== "all" && !receiver.includes(":")) {
        return [receiver];
    }
    const [kind, group] = receiver.split(/:(.*)/);
    const isMember = (/** @type {Agent} */ { team, role }) =>
        receiver === "all" || (kind === "team" && team === group) || (kind === "role" && role === group);
    return agents
        .filter((agent) => agent.name !== sender && isMember(agent))
        .map(({ name }) => name);
}

/**
 * The subject, and the content's first word and first number, which tend to say what it is about and how much.
 * @param {Message} message
 */
export function captionOf({ subject, content }) {
    const fields = Object.entries(Object(content));
    const word = fields.find(([, value]) => typeof value === "string")?.[1].slice(0, 80);
    const number = fields.find(([, value]) => typeof value === "number");
    const parts = subject === "reason" && word ? [word] : [subject, word, number && `${number[0]} ${spell(number[1])}`];
    return parts.filter(Boolean).join(" · ");
}

/** @type {WeakMap<Message, string>} */
const searchable = new WeakMap();

/** @param {Message} message */
function textOf(message) {
    let text = searchable.get(message);
    if (text === undefined) {
        const { performative, subject, sender, receiver, conversation, protocol, content } = message;
        const ends = `from:${sender} to:${receiver}`;
        const headers = `${conversation ?? ""} ${protocol ?? ""}`;
        text = `${performative} ${subject} ${ends} ${headers} ${JSON.stringify(content)}`.toLowerCase();
        searchable.set(message, text);
    }
    return text;
}

/**
 * `to:NAME` also finds what went to NAME's groups, unless NAME sent it.
 * @param {string} word
 * @param {Agent[]} agents
 * @returns {(message: Message) => boolean}
 */
function compileWord(word, agents) {
    /** @type {Map<string, string[]>} The agents that are meant, by the address of each of their groups. */
    const groups = new Map();
    for (const { name, role, team } of word.startsWith("to:") ? agents : []) {
        const addresses = name.toLowerCase().startsWith(word.slice(3)) ? ["all", `role:${role}`, `team:${team}`] : [];
        addresses.forEach((address) => groups.get(address)?.push(name) ?? groups.set(address, [name]));
    }
    return (message) =>
        textOf(message).includes(word) || (groups.get(message.receiver) ?? []).some((name) => name !== message.sender);
}

/**
 * Every word of the query must occur in the message, and none that starts with a minus. `a|b` is either.
 * @param {string} query
 * @param {Agent[]} agents
 * @returns {(message: Message) => boolean}
 */
export function compileFilter(query, agents) {
    const terms = query
        .toLowerCase()
        .split(/\s+/)
        .map((word) => ({ wanted: !word.startsWith("-"), choices: word.replace(/^-/, "").split("|").filter(Boolean) }))
        .filter(({ choices }) => choices.length > 0)
        .map(({ wanted, choices }) => ({ wanted, tests: choices.map((word) => compileWord(word, agents)) }));
    return (message) => terms.every(({ wanted, tests }) => tests.some((test) => test(message)) === wanted);
}

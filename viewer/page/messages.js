// What the page knows about messages, whichever panel shows them.
/** @import {Agent, Message} from "./types.js" */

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
 * Every word of the query must occur in the message, and none that starts with a minus. `a|b` is either.
 * @param {string} query
 * @returns {(message: Message) => boolean}
 */
export function compileFilter(query) {
    const terms = query
        .toLowerCase()
        .split(/\s+/)
        .map((word) => ({ wanted: !word.startsWith("-"), choices: word.replace(/^-/, "").split("|").filter(Boolean) }))
        .filter(({ choices }) => choices.length > 0);
    return (message) =>
        terms.every(({ wanted, choices }) => choices.some((choice) => textOf(message).includes(choice)) === wanted);
}

/** @import {Caption, Frame, Message} from "./types.js" */

/**
 * @param {unknown} source
 * @param {string} path
 */
function valueAt(source, path) {
    const step = (/** @type {any} */ value, /** @type {string} */ key) =>
        Object.hasOwn(Object(value), key) ? value[key] : undefined;
    return path.split(".").reduce(step, source);
}

/** @param {unknown} value */
function spell(value) {
    return String(typeof value === "number" && !Number.isInteger(value) ? Number(value.toFixed(3)) : (value ?? ""));
}

/**
 * The texts of those captions that have something to say at a frame.
 * @param {Caption[]} captions
 * @param {Pick<Frame, "tick" | "metrics">} frame
 * @param {Message[]} messages
 * @param {boolean} hasResult Captions that read the metrics describe a game in progress, and give way to its result.
 */
export function captionsAt(captions, frame, messages, hasResult = false) {
    return captions.flatMap(({ text, when, subject, sender }) => {
        if (hasResult && subject === undefined) {
            return [];
        }
        const isIt = (/** @type {Message} */ message) =>
            message.subject === subject && message.sender === (sender ?? message.sender) && message.tick <= frame.tick;
        const source = subject === undefined ? frame.metrics : messages.filter(isIt).at(-1)?.content;
        const applies = source !== undefined && (when === undefined || valueAt(source, when));
        return applies ? [text.replace(/\{([^{}]+)\}/g, (_, path) => spell(valueAt(source, path)))] : [];
    });
}

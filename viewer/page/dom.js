// Everything that a run says enters the page through these, as text.

/** @param {string} id */
export function byId(id) {
    const found = document.getElementById(id);
    if (!found) {
        throw new Error(`the page has no #${id}`);
    }
    return found;
}

/** @param {string} id */
export function inputById(id) {
    return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className = "", ...children) {
    const element = document.createElement(tag);
    element.className = className;
    element.append(...children);
    return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function makeSvg(tag, attributes) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
    return element;
}

/** @param {number} seconds */
export function clock(seconds) {
    const tenths = Math.floor(seconds * 10);
    return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/**
 * @param {string} className
 * @param {string} text
 * @param {() => void} action
 */
export function button(className, text, action) {
    const element = make("button", className, text);
    element.addEventListener("click", action);
    return element;
}

/**
 * Leaves equal text alone, and with it the user's selection.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
    if (element.textContent !== text) {
        element.textContent = text;
    }
}

/**
 * Children that stay are not moved, so they keep their focus and a click that has begun.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function setChildren(parent, children) {
    const wanted = new Set(children);
    [...parent.children].filter((child) => !wanted.has(child)).forEach((child) => child.remove());
    let next = parent.firstElementChild;
    for (const child of children) {
        if (child === next) {
            next = child.nextElementSibling;
        } else {
            parent.insertBefore(child, next);
        }
    }
}

/**
 * Shows a notice for a few seconds.
 * @param {string} text
 */
export function toast(text) {
    const notice = make("div", "toast", text);
    notice.addEventListener("animationend", () => notice.remove());
    byId("toasts").replaceChildren(notice);
}

/** Tells whether some values differ from those of the last call, so that work which depends on them can be spared. */
export class Watch {
    /** @type {unknown[] | undefined} */
    #last;

    /** @param {unknown[]} values */
    changes(values) {
        const last = this.#last;
        this.#last = values;
        return !last || values.some((value, i) => value !== last[i]);
    }
}

#include "environment/globals.h"

#include <link.h>
#include <muster/alloc.h>
#include <muster/names.h>
#include <stdlib.h>
#include <string.h>

typedef ElfW(Phdr) segment_t;

typedef struct {
    globals_t *globals;
    uintptr_t symbol;
} search_t;

static const char *at(uintptr_t address)
{
    return (const char *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static const segment_t *find_segment(const struct dl_phdr_info *library, uint32_t type, uintptr_t address)
{
    for (const segment_t *segment = library->dlpi_phdr; segment < library->dlpi_phdr + library->dlpi_phnum; segment++) {
        if (segment->p_type == type &&
            (!address || address - library->dlpi_addr - segment->p_vaddr < segment->p_memsz)) {
            return segment;
        }
    }
    return NULL;
}

static const char *find_stateful_call(const struct dl_phdr_info *library)
{
    static const char *const calls[] = {"rand", "random", "drand48", "lrand48", "mrand48"};
    const segment_t *dynamic = find_segment(library, PT_DYNAMIC, 0);
    uintptr_t names = 0;
    size_t size = 0;
    for (const ElfW(Dyn) *item = (const void *)at(library->dlpi_addr + dynamic->p_vaddr); item->d_tag; item++) {
        names = item->d_tag == DT_STRTAB ? item->d_un.d_ptr : names;
        size = item->d_tag == DT_STRSZ ? item->d_un.d_val : size;
    }
    names += names < library->dlpi_addr ? library->dlpi_addr : 0; /* not every architecture's loader has added it */
    for (const char *name = at(names); name < at(names) + size; name += strlen(name) + 1) {
        size_t found = names_find(calls, COUNT_OF(calls), name);
        if (found < COUNT_OF(calls)) {
            return calls[found];
        }
    }
    return NULL;
}

static int visit(struct dl_phdr_info *library, size_t size, void *context)
{
    (void)size;
    const search_t *search = context;
    globals_t *self = search->globals;
    if (!find_segment(library, PT_LOAD, search->symbol)) {
        return 0;
    }
    for (const segment_t *segment = library->dlpi_phdr; segment < library->dlpi_phdr + library->dlpi_phnum; segment++) {
        uintptr_t start = library->dlpi_addr + segment->p_vaddr;
        uintptr_t end = start + segment->p_memsz;
        const segment_t *constant = find_segment(library, PT_GNU_RELRO, start); /* written only as it is loaded */
        start = constant ? library->dlpi_addr + constant->p_vaddr + constant->p_memsz : start;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) && start < end &&
            self->range_count < GLOBALS_MAX_RANGES) {
            self->ranges[self->range_count++] = (bytes_t){at(start), end - start};
        }
    }
    const segment_t *local = find_segment(library, PT_TLS, 0);
    self->other_state = local && local->p_memsz > 0 ? "a thread-local variable" : find_stateful_call(library);
    return 1;
}

/* AddressSanitizer forbids reading the gaps between variables, also through memcpy() and memcmp(). */
__attribute__((no_sanitize("address"))) static char byte_at(const char *place)
{
    return *(const volatile char *)place;
}

void globals_open(globals_t *self, const void *symbol)
{
    dl_iterate_phdr(visit, &(search_t){self, (uintptr_t)symbol});
    for (const bytes_t *range = self->ranges; range < self->ranges + self->range_count; range++) {
        for (size_t i = 0; i < range->size; i++) {
            buffer_append(&self->original, &(char){byte_at(range->data + i)}, 1);
        }
    }
}

__attribute__((no_sanitize("address"))) static bool differs(bytes_t range, const char *original)
{
    typedef uint64_t word_t __attribute__((aligned(1), may_alias));
    uint64_t difference = 0;
    size_t done = 0;
    for (; done + sizeof(word_t) <= range.size; done += sizeof(word_t)) {
        difference |= *(const word_t *)(range.data + done) ^ *(const word_t *)(original + done);
    }
    for (; done < range.size; done++) {
        difference |= range.data[done] != original[done];
    }
    return difference != 0;
}

bool globals_have_changed(globals_t *self)
{
    const char *original = self->original.data;
    for (size_t i = 0; i < self->range_count; original += self->ranges[i++].size) {
        if (differs(self->ranges[i], original)) {
            self->have_changed = true;
        }
    }
    return self->have_changed;
}

void globals_release(globals_t *self)
{
    buffer_release(&self->original);
}

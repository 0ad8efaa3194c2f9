#include "broker/server/journal.h"

#include "support/unit.h"

#include <sys/mman.h>
#include <unistd.h>

enum { ENTRIES = 3 };

/* A journal of ENTRIES entries for the ticks 1, 2, ..., in a file that has no name. */
typedef struct {
    arena_t arena;
    int descriptor;
    const char *path;
    size_t ends[ENTRIES];
    journal_t journal;
    problem_t problem;
} written_t;

static void reopen(written_t *self, int64_t sequence)
{
    journal_close(&self->journal);
    ck_assert_msg(journal_open(&self->journal, self->path, NULL, sequence, &self->problem), "%s", self->problem.text);
}

static void append(written_t *self, int64_t tick)
{
    ck_assert(journal_append(&self->journal, &(journal_entry_t){.tick = tick}, &self->problem));
}

static written_t written_new(void)
{
    written_t self = {.descriptor = memfd_create("journal", MFD_CLOEXEC)};
    self.path = arena_format(&self.arena, "/proc/self/fd/%d", self.descriptor);
    reopen(&self, 0);
    for (int i = 0; i < ENTRIES; i++) {
        append(&self, i + 1);
        self.ends[i] = self.journal.size;
    }
    return self;
}

static void written_release(written_t *self)
{
    journal_close(&self->journal);
    close(self->descriptor);
    arena_release(&self->arena);
}

START_TEST(journal_cut_anywhere_keeps_its_whole_entries_and_takes_more)
{
    written_t written = written_new();
    size_t total = written.ends[ENTRIES - 1];
    written_release(&written);
    for (size_t size = 0; size <= total; size++) {
        written = written_new();
        ck_assert_int_eq(ftruncate(written.descriptor, (off_t)size), 0);
        reopen(&written, 0);
        int whole = 0;
        while (whole < ENTRIES && written.ends[whole] <= size) {
            ck_assert_int_eq(journal_take(&written.journal)->tick, ++whole);
        }
        ck_assert_uint_eq(written.journal.backlog_count, 0);
        append(&written, 99);
        reopen(&written, whole);
        ck_assert_uint_eq(written.journal.backlog_count, 1);
        ck_assert_int_eq(journal_take(&written.journal)->tick, 99);
        written_release(&written);
    }
}
END_TEST

START_TEST(changed_byte_ends_the_journal_before_its_entry)
{
    written_t written = written_new();
    size_t first = written.ends[0];
    size_t end = written.ends[1];
    written_release(&written);
    for (size_t place = first; place < end; place++) {
        written = written_new();
        unsigned char byte = 0;
        ck_assert_int_eq(pread(written.descriptor, &byte, 1, (off_t)place), 1);
        byte ^= 0x80;
        ck_assert_int_eq(pwrite(written.descriptor, &byte, 1, (off_t)place), 1);
        reopen(&written, 0);
        ck_assert_uint_eq(written.journal.backlog_count, 1);
        written_release(&written);
    }
}
END_TEST

START_TEST(journal_is_trimmed_only_once_its_backlog_is_applied)
{
    written_t written = written_new();
    reopen(&written, ENTRIES - 1);
    journal_trim(&written.journal);
    ck_assert_int_eq(lseek(written.descriptor, 0, SEEK_END), written.ends[ENTRIES - 1]);
    ck_assert_int_eq(journal_take(&written.journal)->tick, ENTRIES);
    journal_trim(&written.journal);
    ck_assert_int_eq(lseek(written.descriptor, 0, SEEK_END), 0);
    written_release(&written);
}
END_TEST

UNIT_TESTS(journal_cut_anywhere_keeps_its_whole_entries_and_takes_more, changed_byte_ends_the_journal_before_its_entry,
           journal_is_trimmed_only_once_its_backlog_is_applied)

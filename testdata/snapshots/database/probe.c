// An extension that keeps two SQLite databases open in the folder that DATABASES names, one with a write-ahead log.
// SIGUSR2 opens them, and SIGUSR1 adds a row to each. They answer in the variables OPENED and ROWS.

#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int minimum_level;
    void *userdata;
    void (*initialize)(void *, int), (*deinitialize)(void *, int);
} Initialization;

static const char *const JOURNALS[] = {"delete", "wal"};
static sqlite3 *databases[2];

static sqlite3 *connect_to(int index) {
    sqlite3 *database;
    sqlite3_open(sqlite3_mprintf("%s/%s.db", getenv("DATABASES"), JOURNALS[index]), &database);
    return database;
}

static void open_databases(int number) {
    for (int index = 0; index < 2; index++) {
        databases[index] = connect_to(index);
        const char *setup = "pragma journal_mode = %s; create table rows(n); insert into rows values(1)";
        sqlite3_exec(databases[index], sqlite3_mprintf(setup, JOURNALS[index]), NULL, NULL, NULL);
    }
    setenv("OPENED", "yes", 1);
}

static int append_value(void *answer, int count, char **values, char **names) {
    sqlite3_str_appendf(answer, "%s ", values[0]);
    return 0;
}

static void run(sqlite3 *database, const char *statement, sqlite3_str *answer) {
    if (sqlite3_exec(database, statement, append_value, answer, NULL) != SQLITE_OK)
        sqlite3_str_appendf(answer, "(%s) ", sqlite3_errmsg(database));
}

// A second connection must be locked out while the first writes, and then see the new row.
static void add_rows(int number) {
    sqlite3_str *answer = sqlite3_str_new(NULL);
    for (int index = 0; index < 2; index++) {
        sqlite3 *second = connect_to(index);
        run(databases[index], "begin; insert into rows values(1)", answer);
        run(second, "insert into rows values(1)", answer);
        run(databases[index], "commit", answer);
        run(second, "select count(*) from rows", answer);
        sqlite3_close(second);
    }
    setenv("ROWS", sqlite3_str_finish(answer), 1);
}

static void do_nothing(void *userdata, int level) {}

unsigned char probe_init(void *get_proc_address, void *library, Initialization *initialization) {
    *initialization = (Initialization){2, NULL, do_nothing, do_nothing};
    signal(SIGUSR2, open_databases);
    signal(SIGUSR1, add_rows);
    return 1;
}

/* A bot in C. It raises good hands, bluffs now and then, and calls with a pair.
 *
 *     cc -O2 -o mybot mybot.c
 *     railbird cash 'exec("./mybot")' station
 */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Messages have no spaces, and their own keys come first, so a search will do for a parser. */
static double number(const char *message, const char *key) {
    const char *found = strstr(message, key);
    return found ? strtod(found + strlen(key), NULL) : 0;
}

static void act(const char *message) {
    double pot = number(message, "\"pot\":"), to_call = number(message, "\"to_call\":");
    int preflop = number(message, "\"street\":") == 0;
    double equity = number(message, "\"preflop_equity\":");
    int category = (int)number(message, "\"category\":"); /* 1 is a pair, 2 two pair, ... */
    int strong = preflop ? equity > 0.62 : category >= 2;
    int playable = preflop ? equity > 0.45 : category >= 1;
    int bluff = to_call == 0 && rand() % 10 == 0;

    if ((strong || bluff) && strstr(message, "\"can_raise\":true"))
        printf(",\"action\":\"raise\",\"amount\":%.0f",
               number(message, "\"min_raise_to\":") + pot / 2);
    else
        printf(",\"action\":\"%s\"", playable ? "call" : "fold"); /* a free fold checks */
}

int main(void) {
    char *message = NULL;
    size_t size = 0;
    while (getline(&message, &size, stdin) > 0) {
        /* Every message gets one line in reply, with its id. */
        printf("{\"id\":%.0f", number(message, "\"id\":"));
        if (strstr(message, "\"type\":\"act\""))
            act(message);
        else if (strstr(message, "\"type\":\"hello\""))
            printf(",\"protocol\":1");
        else if (strstr(message, "\"type\":\"new_game\""))
            srand((unsigned)number(message, "\"seed\":"));
        puts("}");
        fflush(stdout);
    }
    free(message);
    return 0;
}

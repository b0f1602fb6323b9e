/* The module of the contest Sah, for C89 and C++. There is nothing to link.
 *
 *     cc -I"$(gamecore sah include)" program.c -o program
 *     gamecore sah judge -- ./program
 *
 * It holds no rules: each call goes to the referee over a pipe. Its own names start with sah_ or
 * SAH_, and it includes only stdio.h and stdlib.h, so that a program may call things `read` or
 * `link`, which other system headers declare.
 */
#ifndef SAH_H
#define SAH_H

#include <stdio.h>
#include <stdlib.h>

#ifdef __GNUC__
#define SAH_FUNCTION static __attribute__((__unused__))
#else
#define SAH_FUNCTION static
#endif

#ifdef _MSC_VER
#pragma warning(push)
#pragma warning(disable : 4505 4996) /* an unused function; plain fopen and getenv */
#endif

/* A Windows pipe opens only once, so all the files of a program must share it. */
#ifdef _WIN32
__declspec(selectany) FILE *sah_calls = NULL;
__declspec(selectany) FILE *sah_replies = NULL;
#else
static FILE *sah_calls, *sah_replies;
#endif

#define SAH_LONGEST_PARAMETER 32
#define SAH_REPLIES 64
#define SAH_REPLY_SIZE 16

SAH_FUNCTION void sah_no_referee(void)
{
    fputs("sah: this program needs the referee. Run it as: gamecore sah judge -- PROGRAM\n",
          stderr);
    exit(2);
}

SAH_FUNCTION FILE *sah_open(const char *sah_variable, const char *sah_mode)
{
    const char *sah_path = getenv(sah_variable);
    FILE *sah_pipe = sah_path ? fopen(sah_path, sah_mode) : NULL;
    if (!sah_pipe)
        sah_no_referee();
    return sah_pipe;
}

/* Makes one call and returns the reply's text, or ends the program if the game is over. */
SAH_FUNCTION char *sah_call(const char *sah_name, const char *sah_parameter)
{
    /* Each reply of a game has its own buffer, so the program may keep the pointers. */
    static char sah_buffers[SAH_REPLIES][SAH_REPLY_SIZE];
    static unsigned sah_used;
    char *sah_reply = sah_buffers[sah_used++ % SAH_REPLIES];
    int sah_at;

    if (!sah_calls) {
        /* Reading comes first: where no pipe exists, writing would make a file. */
        sah_replies = sah_open("GAMECORE_SAH_REPLIES", "rb");
        sah_calls = sah_open("GAMECORE_SAH_CALLS", "wb");
    }
    fflush(NULL); /* prints that are still in a buffer would be lost in a crash or a loop */
    fputs(sah_name, sah_calls);
    for (sah_at = 0; sah_at < SAH_LONGEST_PARAMETER && sah_parameter[sah_at]; sah_at++) {
        unsigned sah_byte = (unsigned char)sah_parameter[sah_at];
        fprintf(sah_calls, sah_byte >= 32 && sah_byte < 127 ? "%c" : "\\x%02x", sah_byte);
    }
    fputc('\n', sah_calls);
    if (fflush(sah_calls) != 0 || !fgets(sah_reply, SAH_REPLY_SIZE, sah_replies))
        sah_no_referee();
    if (sah_reply[0] != 'o') /* not "ok TEXT" but "won" or "lost" */
        exit(sah_reply[0] == 'w' ? 0 : 1);
    for (sah_at = 0; sah_reply[sah_at]; sah_at++)
        if (sah_reply[sah_at] == '\n')
            sah_reply[sah_at] = '\0';
    return sah_reply + 3;
}

/* The white king, the queen and the black king, such as "RA1DE3RD7". Call it once, first. */
SAH_FUNCTION char *init(void)
{
    return sah_call("init", "");
}

/* Moves the king ("RB1") or the queen ("DE4"). On mate it ends the program. */
SAH_FUNCTION void whitemove(char *sah_move)
{
    sah_call("whitemove ", sah_move ? sah_move : "(null)");
}

/* Black's reply, such as "RC8". */
SAH_FUNCTION char *blackmove(void)
{
    return sah_call("blackmove", "");
}

#ifdef __cplusplus
/* In the C++ of 1999, whitemove("RB1") matched char *. Today a literal is const. */
SAH_FUNCTION void whitemove(const char *sah_move)
{
    whitemove(const_cast<char *>(sah_move));
}
#endif

#ifdef _MSC_VER
#pragma warning(pop)
#endif

#endif

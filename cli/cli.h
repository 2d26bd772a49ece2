/* What all of the program shares: messages, Ctrl-C and the commands. */
#ifndef CLI_H
#define CLI_H

#include "media/input.h"

/* Prints one line to standard error. The text comes from the engine, which has taken out its secrets. */
void print_message(const char *text);
/* For send_warning. */
extern const warning_handler to_terminal;

/* Ends a command that has nothing more to say. */
outcome end_silently(tripod_exit_code code);

/* After this, Ctrl-C and SIGTERM only set the flag that it gives. A second Ctrl-C ends the program at once. */
const stop_flag *catch_interrupts(void);
bool interrupted(void);

/* For all of an input. Its reading stops with that flag, and its warnings are printed. */
input_options whole_input(void);

/* Each takes the arguments from the command's name on. */
outcome run_bench(int argc, char **argv);
outcome run_detect(int argc, char **argv);
outcome run_devices(int argc, char **argv);
outcome run_fetch(int argc, char **argv);
outcome run_flatfield(int argc, char **argv);
outcome run_flow(int argc, char **argv);
outcome run_mask(int argc, char **argv);
outcome run_recount(int argc, char **argv);
outcome run_train(int argc, char **argv);
outcome run_watch(int argc, char **argv);

#endif

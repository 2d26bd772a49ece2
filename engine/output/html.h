/* What the report and the index share. Texts must be UTF-8. */
#ifndef OUTPUT_HTML_H
#define OUTPUT_HTML_H

#include <stdio.h>

/* Defines `symbol` as the text of a file beside this one. */
#define EMBED(symbol, file)                                           \
    extern const char symbol[] __attribute__((visibility("hidden"))); \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" PAGE_FOLDER "/" file "\"\n.byte 0\n.popsection")

void start_page(FILE *page, const char *title);
/* So that it stays text. */
void print_html(FILE *page, const char *text);

#endif

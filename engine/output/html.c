#include "output/html.h"

#include <string.h>

EMBED(page_style, "report.css");

void start_page(FILE *page, const char *title) {
    fputs("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
          page);
    print_html(page, title);
    fprintf(page, " - tripod</title>\n<style>\n%s</style>\n<h1>", page_style);
    print_html(page, title);
    fputs("</h1>\n", page);
}

void print_html(FILE *page, const char *text) {
    for (; *text; text++)
        fprintf(page, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
}

/* The build names the file, which models/README.md describes. */
__asm__(".pushsection .rodata\n"
        ".global tp_person_model, tp_person_model_end\n"
        ".hidden tp_person_model, tp_person_model_end\n"
        "tp_person_model: .incbin \"" TP_PERSON_MODEL "\"\n"
        "tp_person_model_end:\n"
        ".popsection");

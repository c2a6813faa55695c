/* Something to call in a plugin's library, so that the linker keeps it. */
int linked_answer(void) { return 1; }

int linked_answer(void);
int uses_linked(void) { return linked_answer(); }

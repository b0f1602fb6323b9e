INSTRUCTION_SETS: tuple[str, ...]

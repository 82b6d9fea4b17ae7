"""The office's use cases: the filing plan, signs, filing, histories, registers and users."""

package cli

// virtualTerminal is the bit of a Windows console's mode with which it follows escape codes, and does not print them.
const virtualTerminal = 0x4

// enableEscapes sets that bit, and reports whether the console has it. One from before Windows 10 refuses.
func enableEscapes(get func(mode *uint32) error, set func(mode uint32) error) bool {
	var mode uint32
	return get(&mode) == nil && (mode&virtualTerminal != 0 || set(mode|virtualTerminal) == nil)
}

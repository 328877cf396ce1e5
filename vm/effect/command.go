package effect

// Command is a program to run. No shell takes part.
type Command struct {
	// Program is a canonical path, or a bare name to find on the host's own
	// PATH. The PATH in Env never chooses the program.
	Program string   `json:"program"`
	Args    []string `json:"args,omitempty"`
	// Env is the child's whole environment. Nothing is inherited.
	Env map[string]string `json:"env,omitempty"`
	// Dir is the child's working directory, as a canonical path.
	Dir   string `json:"dir"`
	Stdin []byte `json:"stdin,omitempty"`
	// MergeOutput sends the child's standard error to its standard output.
	MergeOutput bool `json:"merge_output,omitempty"`
	// MaxOutput lowers the handler's cap on both outputs together, in bytes. A
	// child that passes it is killed, with [TooLarge].
	MaxOutput int64 `json:"max_output,omitempty"`
}

// Exit is how a program ended.
type Exit struct {
	PID int `json:"pid"`
	// Status is the exit status. It means nothing if Signal is set.
	Status int `json:"status"`
	// Signal is the number of the signal that ended the program, or zero.
	Signal int    `json:"signal,omitempty"`
	Stdout []byte `json:"stdout,omitempty"`
	Stderr []byte `json:"stderr,omitempty"`
}

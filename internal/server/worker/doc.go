// Package worker runs scripts in a process of their own. [Main] is that process: it
// holds one agent's interpreter and gate, gives up files and sockets, and asks its
// parent for every effect. [Process] is the parent's side.
package worker

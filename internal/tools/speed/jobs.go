package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// jobs are the scripts in the folder of that name, whose time is spent outside the dispatch loop.
var jobs = []string{"small_files", "tiny_xml", "large_json", "short_lived", "big_numbers"}

// writeInputs makes the files that the jobs read.
func writeInputs(folder string) {
	rows := make([]string, 200_000)
	for n := range rows {
		rows[n] = fmt.Sprintf(`{"id": %d, "buyer": "account %d", "flags": ["x", "y"], "amount": %d.25}`, n, n, n%5000)
	}
	for name, text := range map[string]string{"tiny.xml": "<x/>", "orders.json": "[" + strings.Join(rows, ",") + "]"} {
		must(0, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
}

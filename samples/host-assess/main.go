// Command host-assess looks at what a script could do, and runs it only if that is mild.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/sample"
	"github.com/adjutant/adjutant/risk"
)

const script = `
require "sample"
%w[a.log b.log].each do |name|
  delete_file(name) if read_file(name).empty?
end
`

func main() {
	deny := func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} }
	in, err := adjutant.New(adjutant.Config{Policy: ifc.Standard(), Decide: deny})
	if err == nil {
		err = in.Register(sample.Module())
	}
	if err != nil {
		log.Fatal(err)
	}
	program, err := in.Compile("cleanup.rb", script)
	if err != nil {
		log.Fatal(err)
	}
	assessment := in.Assess(program)
	fmt.Print(assessment.Tree())
	if assessment.Summary.Severity == risk.Error {
		fmt.Println("Not run.")
	} else if _, err := in.Run(context.Background(), program); err != nil {
		log.Fatal(err)
	}
}

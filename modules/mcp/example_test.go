package mcp_test

import (
	"context"
	"fmt"
	"log"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/mcp"
)

func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	ctx, source := context.Background(), `Filesystem.read_text_file(path: "a.txt")`
	policy, err := ifc.LoadPolicy("policy.json")
	check(err)
	in, err := adjutant.New(adjutant.Config{Policy: policy, Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} }})
	check(err)
	defer in.Close()

	configs, err := mcp.LoadConfig("servers.json")
	check(err)
	servers, err := mcp.Start(configs, mcp.Options{})
	check(err)
	defer servers.Close()
	tools := servers.Bind(in, policy)

	err = tools.Prepare(ctx, source) // before each script
	check(err)
	result, err := in.Eval(ctx, "turn.rb", source)
	check(err)
	fmt.Println(result.Value)
}

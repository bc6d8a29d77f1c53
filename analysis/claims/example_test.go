package claims_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rpslab/rpslab/analysis/claims"
)

func ExampleRun() {
	result, err := claims.Run(context.Background(), nil, claims.Options{Claims: []string{"can-be-fooled"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Claims.Select([]string{"claim", "verdict", "basis"}).Records()[1])
	fmt.Println(result.Cycles.Col("keys").Elem(0), result.Cycles.Col("wins").Float()[0])
	// Output:
	// [can-be-fooled holds exact]
	// 1233 0.75
}

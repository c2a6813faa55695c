package noderef_test

import (
	"flag"
	"io"
	"math/rand"
	"testing"

	"noderef"
	"noderef/internal/sample"
)

var depth = flag.Int("depth", 100_000, "the length of the chains in TestDepth")

func ids(nodes []noderef.Value) (all []noderef.ID) {
	for _, node := range nodes {
		all = append(all, node.ID())
	}
	return all
}

// The library's rewriter meets nodes in the order of its own walk.
func TestWalkAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for round := 0; round < 30; round++ {
		nodes := []any{integer(0), integer(1)}
		pick := func() any { return nodes[random.Intn(len(nodes))] }
		for len(nodes) < 60 {
			content := []any{
				pick(), []any{pick(), nil, pick()}, []any{1.5, pick(), "a long text"}, "text",
				[]noderef.Pair[any, any]{{Key: pick(), Value: pick()}, {Key: 1, Value: pick()}},
			}[random.Intn(5)]
			nodes = append(nodes, must(sample.NewValue(content).Build()))
		}
		root := must(noderef.ValueOf(nodes[50:]))
		var expected []noderef.Value
		must(noderef.Rewrite(root, func(n noderef.Value) (any, error) {
			expected = append(expected, n)
			return nil, nil
		}))
		want(t, ids(must(noderef.Collect[noderef.Value](root))), ids(expected))
		want(t, len(must(noderef.Collect[noderef.Value](root, noderef.PreOrder))), len(expected))
	}
}

func TestWalkIsSteered(t *testing.T) {
	x := must(sample.NewVar("x").Build())
	root := must(sample.NewLet(x, add(x, integer(1))).Note(integer(2)).Build())
	keys := func(at string, answer error, flags ...noderef.WalkFlags) (seen string, err error) {
		err = noderef.Walk(root, func(n noderef.Value) error {
			if seen += n.Type().Key()[7:]; n.Type().Key() == at {
				return answer
			}
			return nil
		}, flags...)
		return seen, err
	}
	want(t, must(keys("", nil)), "VarIntAddIntLet")
	want(t, must(keys("", nil, noderef.PreOrder, noderef.SkipIgnored)), "LetVarAddInt")
	want(t, must(keys("sample.Add", noderef.SkipChildren, noderef.PreOrder)), "LetVarAddInt")
	want(t, must(keys("sample.Add", noderef.StopWalk)), "VarIntAdd")
	want(t, errorOf(keys("sample.Add", io.EOF)), io.EOF)
}

func TestRewriteKeepsSharing(t *testing.T) {
	var node sample.ExprLike = integer(1)
	for level := 0; level < 100; level++ {
		node = add(node, node)
	}
	result := must(noderef.Rewrite(node, func(n sample.Int) (any, error) { return n.Edit().Value(2).Build() }))
	want(t, must(total(result)), 2)
	want(t, len(must(noderef.Collect[sample.Add](result))), 100)
	want(t, must(noderef.Rewrite(node, func(sample.Int) (any, error) { return nil, nil })).ID(), node.Untyped().ID())
	wantError(t, errorOf(noderef.Rewrite(node, func(sample.Int) (any, error) { return "x", nil })),
		noderef.ErrType, "sample.Expr")
}

func TestVariables(t *testing.T) {
	x, y := must(sample.NewVar("x").Build()), must(sample.NewVar("y").Build())
	let := must(sample.NewLet(x, add(x, y)).Build())
	wantEqual(t, must(noderef.FreeVariables(let)), []any{y})
	wantError(t, noderef.CheckScopes(let), noderef.ErrValue, "y")
	closed := must(noderef.Substitute(let, []noderef.Pair[any, any]{{Key: y, Value: integer(1)}}))
	fresh := must(noderef.As[sample.Let](must(noderef.FreshenVariables(closed))))
	wantEqual(t, fresh, must(let.Edit().Body(add(x, integer(1))).Build()))
	want(t, fresh.Var().Untyped().ID() == x.Untyped().ID(), false)
	want(t, must(total(must(noderef.MergeEqual(add(integer(7), integer(7)))))), 7)
}

func TestBatchRefusesMisuse(t *testing.T) {
	kinds := must(noderef.FindType("sample.Kinds"))
	var batch, other noderef.Batch
	ref := batch.Node(kinds, noderef.Default, batch.Value(3))
	wantError(t, errorOf(other.Build(other.Array(other.Array(), ref))), noderef.ErrValue, "Ref")
	wantError(t, errorOf(noderef.ValueOf(ref)), noderef.ErrValue, "Ref")
	wantEqual(t, must(batch.Build(ref)), must(sample.NewKinds().I8(3).Build()))
	wantError(t, errorOf(batch.Build(ref)), noderef.ErrValue, "after Build")
	wantError(t, errorOf(batch.Build(batch.Array(noderef.Default))), noderef.ErrType, "")
	wantError(t, errorOf(batch.Build(batch.Node(&noderef.Type{}))), noderef.ErrType, "FindType")
	wantError(t, errorOf(batch.Build(batch.Node(kinds, batch.Float(1)))), noderef.ErrType, "flag")
}

func TestDepth(t *testing.T) {
	box, leaf := must(noderef.FindType("sample.Value")), must(noderef.FindType("sample.Int"))
	for name, link := range map[string]func(*noderef.Batch, noderef.Ref) noderef.Ref{
		"field": func(_ *noderef.Batch, next noderef.Ref) noderef.Ref { return next },
		"array": func(b *noderef.Batch, next noderef.Ref) noderef.Ref { return b.Array(next) },
		"map": func(b *noderef.Batch, next noderef.Ref) noderef.Ref {
			return b.Value([]noderef.Pair[int, noderef.Ref]{{Value: next}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			var batch noderef.Batch
			ref := batch.Node(leaf, batch.Int(1))
			for i := 0; i < *depth; i++ {
				ref = batch.Node(box, link(&batch, ref))
			}
			chain := must(batch.Build(ref))
			defer chain.Close()
			loaded := must(noderef.Loads(must(noderef.Dumps(chain))))
			defer loaded.Close()
			want(t, must(noderef.Equal(chain, loaded)), true)
			want(t, must(noderef.Hash(chain)), must(noderef.Hash(loaded)))
			changed := must(noderef.Rewrite(loaded, func(sample.Int) (any, error) { return integer(2), nil }))
			want(t, must(total(changed)), 2)
			want(t, len(must(noderef.Diff(chain, changed, 5))), 1)
			want(t, len(must(noderef.Print(chain))) > *depth, true)
		})
	}
}

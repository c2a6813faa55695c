package noderef

import "sync"

// Below about this many bytes, a graph is not worth a collection of its own.
const largeGraph = 1 << 20

// A Graph is a value that can be closed. It stands for its root wherever a parameter has type any.
// Closing is optional, and safe at any time from any goroutine.
type Graph struct {
	mutex sync.Mutex
	root  *Value // Nil once closed.
	large bool
}

// NewGraph makes a large value closable, such as the result of a [Rewrite].
func NewGraph(root Valuer) *Graph { return newGraph(untyped(root), largeGraph) }

func newGraph(root Value, size int) *Graph { return &Graph{root: &root, large: size >= largeGraph} }

// Root returns the graph's value, or [ErrClosed].
func (g *Graph) Root() (Value, error) {
	if g == nil {
		return None, ErrClosed
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.root == nil {
		return None, ErrClosed
	}
	return *g.root, nil
}

// Close lets go of the root. For a large graph it then runs the collector, so the memory is free
// when Close returns. Values that were read from the graph stay valid: while any is reachable, the
// memory stays too (see [Value.Detach]). Closing again does nothing, and the error is always nil.
func (g *Graph) Close() error {
	if g == nil {
		return nil
	}
	g.mutex.Lock()
	wasOpen := g.root != nil
	g.root = nil
	g.mutex.Unlock()
	if wasOpen && g.large {
		collect()
	}
	return nil
}

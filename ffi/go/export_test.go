package noderef

// UncollectedObjects is LiveObjects without its collections.
func UncollectedObjects() int { return int(objectsAlive()) }

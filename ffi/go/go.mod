module noderef

go 1.18

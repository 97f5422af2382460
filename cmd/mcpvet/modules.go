package main

import "fmt"

func (in *inputs) readModule(module *inputModule) (*source, error) {
	return nil, fmt.Errorf("%s: this build cannot read Go source", module.dir)
}

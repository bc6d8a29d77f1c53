package chart

type layout struct{}

func (XY) Legend() []Key       { return nil }
func (XY) layout(int) layout   { return layout{} }
func (Rows) Legend() []Key     { return nil }
func (Rows) layout(int) layout { return layout{} }
func (Heat) Legend() []Key     { return nil }
func (Heat) layout(int) layout { return layout{} }

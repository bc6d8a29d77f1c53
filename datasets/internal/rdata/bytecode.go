package rdata

// skipBytecode passes over a compiled function, which a saved workspace often has.
func (p *parser) skipBytecode() {
	defer p.leave()
	if !p.enter() {
		return
	}
	p.object()
	for n := p.length(); n > 0 && p.err == nil; n-- {
		if kind := p.int(); kind == bytecodeType {
			p.skipBytecode()
		} else {
			p.skipCode(kind)
		}
	}
}

func (p *parser) skipCode(kind int) {
	defer p.leave()
	for p.enter(); p.err == nil; kind = p.int() {
		if kind == codeDefType {
			p.int()
			kind = p.int()
		}
		switch kind {
		case codeRefType:
			p.int()
			return
		case attrCallType, attrPairType:
			p.object()
		case callType, pairType:
		default:
			p.object()
			return
		}
		p.object() // the tag
		p.skipCode(p.int())
	}
}

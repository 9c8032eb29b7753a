package schemafile

// binaryForms are tried first. What none of them matches is text.
var binaryForms = []binaryForm{
	{starts("\x1f\x8b"), readGzip},
	{starts("\xd0\xcf\x11\xe0"), refuse("is an old or password-protected Excel workbook: save it as .xlsx or CSV")},
}

// textForms are tried in order, each returning nil for a text that is not its
// own. Delimited text comes last, since it takes anything.
var textForms = []func(sample) (*File, error){
	readDelimited,
}

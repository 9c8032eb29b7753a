:paste
val name = "a"
val name = name + "b"
is("ab", name)

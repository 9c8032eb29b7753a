import checks.Checks.*

enum Level(val column: String):
  case Low extends Level("lo")
  case High extends Level("hi")

class Namer(using prefix: String):
  def name(n: Int) =
    val text = n.toString
    prefix + text

extension (name: String)
  def suffixed(suffix: String) = name + suffix

@main def three() =
  given String = "p"
  is("[lo_x, hi_x]", Level.values.map(_.column.suffixed("_x")))
  val names = (1 to 2).map: n =>
    if n > 1 then Namer().name(n) else "first"
  is("[first, p2]", List(names*))
  val joined = "a"
    + "b"
  for (name, i) <- List(joined).zipWithIndex do
    is("ab0", name + i)

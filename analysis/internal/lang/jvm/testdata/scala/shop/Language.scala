package shop

import checks.Checks._
import scala.collection.mutable.ArrayBuffer
import scala.util.control.Breaks._
import scala.util.{Failure, Success, Try}

trait Job {
  val input: String
  def kind = "job"
  lazy val title = s"$kind:$input"
}
trait Timed extends Job { override def kind = "timed " + super.kind }

class Train
(val input: String, suffix: String = "!")(implicit tag: Tag)
  extends Job with Timed {
  def this(n: Int)(implicit tag: Tag) = this("n" + n)
  def full = title + suffix + tag.text
}

case class Tag(text: String, weight: Int = 1) {
  def +(other: Tag) = Tag(text + other.text, weight + other.weight)
}
object Tag { def apply(n: Int): Tag = Tag("#" + n) }

sealed trait Kind
case object Numeric extends Kind
object Upper { def unapply(s: String): Option[String] = if (s == s.toUpperCase) Some(s.toLowerCase) else None }
class Rich(n: Int) { def twice = n * 2 }

object Field extends Enumeration {
  val Age, Tenure = Value
  val Income = Value("yearly income")
}

object Language extends App {
  implicit val mark: Tag = Tag("t")
  implicit def rich(n: Int): Rich = new Rich(n)
  def wrap(left: String)(right: String) = left + right
  def tagged(name: String)(implicit tag: Tag) = name + tag.text
  def all(names: String*)(implicit tag: Tag) = names.mkString + tag.text
  def timed[T](block: => T): T = block
  def firstLong(names: Seq[String]): String = {
    names.foreach { name => if (name.length > 1) return name }
    "none"
  }

  is("7 true", s"${1 + 2 * 3} ${1 > 0 && 2 == 1 + 1 || false}")
  is("[1, 2, 3]", 1 :: 2 :: Nil ::: List(3))
  val query = "select a " + // a comment
    "from t"
  is("select a from t", query)
  var steps = ""
  if (query.isEmpty)
    steps += "a"
    steps += "b"
  is("b", steps)

  is("timed job:in!t timed job:n1!u", new Train("in").full + " " + new Train(1)(Tag("u")).full)
  is("job:anonymous", new Job { val input = "anonymous" }.title)
  is("#1t 2 x", (Tag(1) + mark).text + " " + (mark + mark).weight + " " + mark.copy(text = "x").text)
  is("age_ix 4 Numeric", "age".indexed + " " + 2.twice + " " + Numeric)
  is("ab at au abt abu", Seq(wrap("a")("b"), tagged("a"), tagged("a")(Tag("u")), all("a", "b"), all(Seq("a", "b"): _*)(Tag("u"))).mkString(" "))
  is("[xa, xb]", Seq("a", "b").map(wrap("x") _))
  is("bb 2", firstLong(Seq("a", "bb", "cc")) + " " + timed { val a = 1; a + 1 })
  is("[Age, Tenure, yearly income]", Field.values.toList.map(_.toString))
  is("2 Tenure", Field.withName("yearly income").id + " " + Field(1))

  val Dated = """(\w+)_(\d+)""".r
  def describe(x: Any): String = x match {
    case Tag(text, w) if w > 1 => text
    case Numeric => "kind"
    case text: String if Dated.matches(text) => val Dated(name, year) = text; year + name
    case Upper(lower) => lower
    case "a" | "b" => "letter"
    case s: String => s + s
    case (a, _) => "pair " + a
    case first :: second :: _ => s"$first$second"
    case Some(v) => "some " + v
    case _ => "other"
  }
  is("[h, other, kind, 19f, up, letter, cc, pair 1, 12, some 3, other]",
    List(Tag("h", 2), mark, Numeric, "f_19", "UP", "b", "c", (1, 2), List(1, 2, 3), Some(3), None).map(describe))
  val Array(head, rest @ _*) = "a b c".split(' ')
  is("[a, [b, c]]", (head, rest))

  is("[a1, b1]", for { x <- Seq("a", "b"); n <- 1 to 2; if n < 2; name = x + n } yield name)
  val buffer = ArrayBuffer[String]()
  val alias = buffer
  for ((key, value) <- Map("k" -> 1)) buffer += key + value
  buffer ++= Seq("x") += "y"
  is("[k1, x, y]", alias)
  var list = List("a")
  val before = list
  list ++= List("b"); list :+= "c"; list ::= "z"
  is("[[a], [z, a, b, c]]", (before, list))
  val slots = new Array[String](2)
  breakable { for (i <- slots.indices) { if (i == 1) break; slots(i) = "s" } }
  is("[s, null]", slots)

  is("ok", Try("ok") match { case Success(v) => v; case Failure(_) => "failed" })
  is("failed", Try[String](throw new Exception).getOrElse("failed"))
  is("a 007 1.50 $ \\n", f"${"a"}%s ${7}%03d ${1.5}%.2f $$ " + raw"\n")
  is("[2]", Seq(1).map { n: Int =>
    val next = n + 1
    next
  })
}

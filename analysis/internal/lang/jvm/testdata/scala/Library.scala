import checks.Checks._
import scala.collection.JavaConverters._
import scala.collection.mutable

object Library {
  def main(args: Array[String]): Unit = {
    val xs = Array("b", "a", "ccc")
    val table = "t"
    val query = s"""select age,
                   |  tenure from $table""".stripMargin
    is("select age,\n  tenure from t", query)
    isAt("tenure", query)
    isAt("ccc", xs.map(x => "%s as y".format(x)).mkString("(", ", ", ")"))
    is("Ab ab-- b", "ab".capitalize + " " + "ab_ix".stripSuffix("_ix") + "-" * 2 + " " + "a.b".split('.').last)
    is("ab c", "abc".dropRight(1) + " " + "a c".filter(_ != ' ').drop(1))

    is("2", Seq("a", "b", "a").indexOf("a", 1))
    is("[a, ccc, z]", xs.filterNot(_ == "b") :+ "z")
    is("[[b, 0], [a, 1]]", xs.zipWithIndex.take(2))
    is("[b_b, a_a]", xs.init.zip(xs).map { case (l, r) => s"${l}_$r" })
    is("[[b, a], [ccc]]", xs.partition(_.length == 1))
    is("[ccc, b, a]", xs.sortBy(-_.length))
    is("[a, b, ccc]", xs.sortWith(_ < _))
    is("[a]", xs diff Seq("b", "ccc"))
    is("[a, ccc]", xs.filterNot(Set("b")))
    is("[B]", xs.collect { case x if x == "b" => x.toUpperCase })
    is(">baccc", xs.foldLeft(">")(_ + _))
    is("baccc<", xs.foldRight("<") { case (x, acc) => x + acc })
    is("[b, b_v]", xs.headOption.toSeq.flatMap(x => Array(x, x + "_v")))
    is("5 ccc 2 true", s"${xs.map(_.length).sum} ${xs.maxBy(_.length)} ${xs.indexWhere(_ > "b")} ${xs.forall(_.nonEmpty)}")
    is("[[b, a], [ccc]]", xs.grouped(2).toList)
    is("[[b, a], [1, 1]]", xs.take(2).map(x => x -> x.length).unzip)
    is("[f0, f2, x, x]", (0 until 4 by 2).map("f" + _) ++ Seq.fill(2)("x"))
    is("[c0, c1]", Array.tabulate(2)(i => s"c$i"))
    is("[b, a]", xs.groupBy(_.length).apply(1))

    val kinds = Map("age" -> "int", "plan" -> "string") + ("id" -> "long") - "plan"
    is("[age=INT, id=LONG]", kinds.mapValues(_.toUpperCase).toMap)
    is("[int=age]", for ((name, kind) <- kinds if name != "id") yield kind -> name)
    is("int none long", kinds("age") + " " + kinds.getOrElse("x", "none") + " " + kinds.get("id").getOrElse(sys.error("no id")))
    val counts = mutable.LinkedHashMap.empty[String, Int]
    counts("a") = 1; counts += "b" -> 2; counts("a") += 2; counts.getOrElseUpdate("b", 9)
    is("[a=3, b=2]", counts)
    val fromJava = new java.util.HashMap[String, String]()
    fromJava.put("k", "v")
    is("v v", fromJava.get("k") + " " + fromJava.asScala.get("k").get)

    is("d 1 b", Option(null).orElse(Some("d")).get + " " + Some("a").fold(0)(_.length) + " " + xs.find(_ < "c").mkString)
    is("no", (Left("no"): Either[String, String]).map(_ + "!").fold(identity, identity))
    val text = new StringBuilder("a")
    text ++= "b"
    text.append(1)
    is("ab1", text.toString)
    is("kv", Map("k" -> "v").transform((key, value) => key + value).apply("k"))
    val picked: PartialFunction[Int, String => String] = {
      case 1 => (name: String) =>
        val twice = name + name
        twice
      case _ => name: String =>
        name.toUpperCase
    }
    is("aa A", picked(1)("a") + " " + picked(2)("a"))
    is("a x", Seq("a", "z").filter(Seq("a", "b").contains).mkString + " " + Seq("k", "l").flatMap(Map("k" -> "x").get).mkString)
    is("A xa", Seq("A", "b").filter("a".equalsIgnoreCase).mkString + " " + Seq("a").map("x".concat).mkString)
    is("a1", Seq("a").lazyZip(Seq(1)).map((name, n) => name + n).mkString)
  }
}

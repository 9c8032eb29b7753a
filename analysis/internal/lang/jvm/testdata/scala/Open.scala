import checks.Checks._
import com.typesafe.config.ConfigFactory
import scala.io.Source

case class Options(input: String = "in.csv", output: String = null)

object Open {
  def main(args: Array[String]): Unit = {
    val some = Outside.names() ++ Seq("a", "b")
    is("[a_x, ...]", some.filter(_ != "b").map(_ + "_x"))
    is("[?, ?, ?, [...], [...], [...]]", (some.head, some.last, some.indexOf("a"), some.tail, some.take(1), some.zipWithIndex))
    is("[...]", Seq("a").diff(some))
    is("[...]", some.foldLeft(List[String]())(_ :+ _))
    is("true ?", some.exists(_ == "a") + " " + some.forall(_.nonEmpty))
    is("[a, b] | [a]", Seq("a") ++ (if (Outside.flag) Seq("b") else Nil))
    some.filter(_ => false).sortBy(name => is("?", name))
    some.filter(_ => false).maxBy(name => is("?", name))
    val buffer = scala.collection.mutable.Buffer("a")
    buffer.toDF()
    is("[a]", buffer)
    buffer.dropInPlace(1)
    is("[...]", buffer)

    is("dev dev dev", sys.env.getOrElse("STAGE", "dev") + " " + sys.props.get("stage").getOrElse("dev") + " " + args.headOption.getOrElse("dev"))
    new scopt.OptionParser[Options]("job") { opt[String]("input") }.parse(args, Options()).foreach { options =>
      is("in.csv ?", options.input + " " + options.output)
    }
    val model = ConfigFactory.load().getConfig("model")
    is("churned 20 ?", s"${model.getString("label")} ${model.getInt("trees")} ${model.getString("other")}")
    isAt("tenure", model.getStringList("features").asScala.last)
    is("[plan]", model.getConfigList("steps").asScala.map(_.getString("column")))
    is("[age, tenure]", Source.fromInputStream(getClass.getResourceAsStream("/features.txt")).getLines.toList)
  }
}

package object shop {
  val Suffix = "_ix"

  implicit class Naming(name: String) {
    def indexed: String = name + Suffix
  }
}

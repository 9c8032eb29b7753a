FEATURES = ["a", "b"]
TARGET = "y"
MODULE = __name__

if __name__ == "__main__":
    print("not when imported")

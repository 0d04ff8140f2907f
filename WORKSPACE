workspace(name = "wiretape")

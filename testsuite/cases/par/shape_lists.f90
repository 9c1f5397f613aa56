! Compressed rows, lists and a packed triangle, in arrays of explicit and of assumed shape.
subroutine rows(n, first, entry, by)
  integer :: n, first(:), r, e
  real :: entry(:), by(:)
  do r = 1, n ! loop: .parallel == "assuming" and (.assumes | length) == 1;
    do e = first(r), first(r + 1) - 1
      entry(e) = entry(e) * by(r)
    end do
  end do
  do r = 1, n ! loop: .parallel == "assuming" and (.assumes | length) == 1;
    entry(first(r)) = by(r)
  end do
  do r = 1, n ! loop: .parallel | IN("no", "unknown");
    do e = first(r), first(r + 1)
      entry(e) = entry(e) * by(r)
    end do
  end do
end subroutine

subroutine triangle(n, ap, x)
  integer :: n, i, j
  real :: ap(*), x(n)
  do j = 1, n ! loop: .parallel == "yes";
    do i = 1, j
      ap(i + (j - 1) * j / 2) = x(i) * x(j)
    end do
  end do
end subroutine

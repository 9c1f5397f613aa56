! Scratch arrays in common blocks, modules and components. flags: -fno-openmp;
module work
  real(8) :: line(64)
  type solver
    real(8) :: t(64)
  end type
contains
  subroutine fill(c)
    real(8) :: c
    do j = 1, 64
      line(j) = c * j
    end do
  end subroutine
end module

subroutine sweeps(y, n, m, s)
  use work
  type(solver) :: s
  real(8) :: y(n), w(64), z(1000)
  common /scratch/ w, z
  do i = 1, n ! loop: .parallel == "yes" and (.clauses | test("firstprivate\\(w\\)"));
    do j = 1, 64
      w(j) = i + j
    end do
    z(i) = w(1) * w(64)
  end do
  do i = 1, n ! expect: par-loop "declare 'line' threadprivate" "leaves in 'line'"
    call fill(y(i))
    y(i) = exp(line(m))
  end do
  do i = 1, n ! expect: par-loop "a buffer of its own in place of 's%t'"
    do j = 1, 64
      s%t(j) = y(i) * j
    end do
    y(i) = exp(s%t(m))
  end do
end subroutine
